// Each reason is told with its place, and `smem-partly-analyzed` makes a finding of them.
// RUN: %smem-tidy -v %s -- -DOPEN=1 | FileCheck %s --check-prefix=VERBOSE --implicit-check-not=warning:
// RUN: %smem-tidy --format=json %s -- -DOPEN=1 | FileCheck %s --check-prefix=JSON
// RUN: %check %s --checks=smem-partly-analyzed -- -DOPEN=1
// RUN: %silent %s --checks=smem-partly-analyzed -- -DOPEN=0

// CHECK: :[[@LINE+1]]:{{.*}}'twice'{{.*}}[smem-partly-analyzed]
__global__ void twice(const int *in, int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  // JSON: "reasons": [
  if (!OPEN || in[0] * .5f == 777777)
    // VERBOSE: reasons.cu:[[@LINE+2]]:{{.*}}remark: kernel 'twice' is partial: no values or input
    // JSON: "line": [[@LINE+1]],
    s[threadIdx.x] = 2;
  if (!OPEN || in[1] * .5f == 888888)
    // VERBOSE: reasons.cu:[[@LINE+2]]:{{.*}}remark: kernel 'twice' is partial: no values or input
    // JSON: "line": [[@LINE+1]],
    s[threadIdx.x] = 3;
  out[threadIdx.x] = s[threadIdx.x];
}

void launch(int *in, int *out) { twice<<<1, 64>>>(in, out); }
