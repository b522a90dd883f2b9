// Each of these gives 63 - t. Were it any other number, a read would overrun or find nothing written.
// RUN: %check %s --arch=sm_90 -- -DFAULT
// RUN: %silent %s --arch=sm_90 -- -UFAULT
#include "Inputs/either.h"

#define MIRROR(name, ptx)                                                                          \
  __global__ void name(int *out) {                                                                 \
    __shared__ int tile[64 * 64];                                                                  \
    unsigned other;                                                                                \
    asm(ptx : "=r"(other) : "r"(threadIdx.x));                                                     \
    tile[threadIdx.x * 64 + 63 - threadIdx.x] = 1;                                                 \
    EITHER(__syncthreads(), );                                                                     \
    out[threadIdx.x] = tile[other * 64 + threadIdx.x];                                             \
  }                                                                                                \
  void name##Launch(int *out) { name<<<1, 64>>>(out); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
MIRROR(lop3Index, "lop3.b32 %0, %1, 63, 0, 0x3c;")
// CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
MIRROR(permuteIndex, "{ .reg .b32 x; xor.b32 x, %1, 63; prmt.b32 %0, 0, x, 0x0004; }")
// CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
MIRROR(funnelIndex, "{ .reg .b32 x; not.b32 x, %1; shf.l.wrap.b32 x, 0, x, 26; shr.u32 %0, x, 26; }")
// CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
MIRROR(fieldIndex, "{ .reg .b32 x; not.b32 x, %1; bfe.u32 %0, x, 0, 6; }")
// CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
MIRROR(insertIndex, "{ .reg .b32 x; not.b32 x, %1; bfi.b32 %0, x, 0, 0, 6; }")
// CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
MIRROR(maskIndex, "{ .reg .b32 x; bmsk.clamp.b32 x, 0, 6; sub.u32 %0, x, %1; }")
// CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
MIRROR(differenceIndex, "sad.u32 %0, %1, 63, 0;")
// CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
MIRROR(dotIndex, "{ .reg .b32 x; mov.b32 x, 0xff; dp4a.u32.s32 %0, %1, x, 63; }")
// CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
MIRROR(carryIndex, "{ .reg .b32 x; not.b32 x, %1; add.cc.u32 x, x, 64; addc.u32 x, x, 0; sub.u32 %0, x, 1; }")
// CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
MIRROR(extendIndex, "{ .reg .b32 x; not.b32 x, %1; szext.clamp.u32 %0, x, 6; }")
// CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
MIRROR(narrowIndex, "mad24.lo.s32 %0, %1, -1, 63;")
// CHECK-DAG: :[[@LINE+1]]:{{.*}}[smem-missing-sync]
MIRROR(chooseIndex, "{ .reg .b32 x; sub.s32 x, 63, %1; slct.u32.s32 %0, x, 0, x; }")

__global__ void acrossStatements(int *out) {
  __shared__ int total;
  asm volatile(".pragma \"enable_smem_spilling\";");
  asm volatile(".reg .pred first;");
  asm volatile("setp.eq.u32 first, %0, 0;" ::"r"(threadIdx.x));
  asm volatile("@first st.shared.u32 [%0], %1;" ::"r"(sharedAddress(&total)), "r"(5) : "memory");
  EITHER(__syncthreads(), );
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}after thread 0 writes it [smem-missing-sync]
  out[threadIdx.x] = total;
}
void launch(int *out) { acrossStatements<<<1, 64>>>(out); }
