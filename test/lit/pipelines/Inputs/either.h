// Picks the correct or the faulty version of a test.
#pragma once

#include "../../mechanisms/Inputs/mbarrier.h"

#ifdef FAULT
#define EITHER(right, wrong) wrong
#else
#define EITHER(right, wrong) right
#endif
