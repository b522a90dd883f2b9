// What is only counted in the summary is named under -v.
// RUN: %smem-tidy %s | count 0
// RUN: %smem-tidy -v %s 2>&1 | FileCheck %s

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: kernel 'unused' is uninstantiated: {{.+}}
template <typename Traits> __global__ void unused() {
  __shared__ typename Traits::Storage storage;
  Traits::fill(storage);
}

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: parse error: {{.*}}'undeclared'
void host() { undeclared(); }

// CHECK: 1 kernel with shared memory: 1 uninstantiated
