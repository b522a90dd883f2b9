#include "tool/project/BuildFiles.h"
#include "tool/project/Linkage.h"
#include "llvm/ADT/StringExtras.h"
#include <gmock/gmock.h>

namespace smem::tool {
namespace {

/// A macro that a condition stands around ends with `?`.
std::string listed(const std::vector<GivenMacro> &Macros) {
  std::vector<std::string> Words;
  for (const GivenMacro &Given : Macros)
    Words.push_back(Given.Macro.Name + Given.Macro.Value + (Given.Macro.IsCertain ? "" : "?"));
  return llvm::join(Words, " ");
}

TEST(BuildFiles, CMake) {
  EXPECT_EQ(listed(macrosInCMake("CMakeLists.txt", R"(
    # add_definitions(-DREMARK)
    set(SIZE 16)
    ADD_DEFINITIONS(-DA -DB=${SIZE} -DUNKNOWN=${FROM_ELSEWHERE})
    if(OPTION)
      add_compile_definitions(C D=2)
    endif()
    message("pass -DE to cmake")
    set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} -DF")
    target_compile_definitions(all PRIVATE $<$<CONFIG:Debug>:G>))")),
            "A B=16 C? D=2? F G?");
}

TEST(BuildFiles, Makefile) {
  EXPECT_EQ(
      listed(macrosInMakefile("Makefile", "N = 8\r\nNVCCFLAGS = -DA -DB=$(N)\r\nCFLAGS = -DC\r\n"
                                          "ifeq ($(X),1)\r\nNVCCFLAGS += -DD\r\nendif\r\n")),
      "A B=8 C? D?");
}

TEST(BuildFiles, Python) {
  EXPECT_EQ(listed(macrosInPython("setup.py", R"(
flags = ["-DA=1"]
if debug:
    flags.append("-DB")
setup(ext_modules=[CUDAExtension("x", define_macros=[("C", None), ("D", "4")])])
)")),
            "A=1 B? C D=4");
}

TEST(Names, TellsDeclarationsFromUses) {
  const Names Found = namesIn(R"(
    namespace a { void declared(int n = limit()); }
    extern "C" { __global__ void __launch_bounds__(32) kernel(int *); }
    static int local() { return declared(1) + declared(2); }
    template <class T, int N = 2> T Scope<T>::offered(T) { kernel<<<1, 1>>>(0); }
    #define CALL() local()
  )");
  EXPECT_TRUE(Found.lookup("declared").HasPrototype);
  EXPECT_FALSE(Found.lookup("declared").HasBody);
  EXPECT_EQ(Found.lookup("declared").Uses, 2U);
  EXPECT_TRUE(Found.lookup("kernel").IsOnDevice);
  EXPECT_EQ(Found.lookup("kernel").Uses, 1U);
  EXPECT_TRUE(Found.lookup("local").HasBody);
  EXPECT_FALSE(Found.lookup("local").IsOffered);
  EXPECT_EQ(Found.lookup("local").Uses, 1U);
  EXPECT_TRUE(Found.lookup("offered").IsOffered);
  EXPECT_FALSE(Found.lookup("limit").HasPrototype);
}

TEST(Names, EachArmOfAConditionalMayOpenTheSameBrace) {
  const Names Found =
      namesIn("#if A\nvoid f(int) {\n#else\nvoid f(long) {\n#endif\n}\nvoid g() {}");
  EXPECT_TRUE(Found.lookup("g").IsOffered);
}

TEST(Linkage, AClientIsKnownByThePartOfItsPathThatDiffers) {
  EXPECT_TRUE(isClientOf("/p/tests/a.cpp", "/p/src/k.cu"));
  EXPECT_TRUE(isClientOf("/p/src/k_test.cpp", "/p/src/k.cu"));
  EXPECT_FALSE(isClientOf("/p/examples/one/main.cpp", "/p/examples/one/k.cu"));
}

} // namespace
} // namespace smem::tool
