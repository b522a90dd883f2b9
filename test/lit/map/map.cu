// RUN: %smem-tidy map %s --arch=sm_80,sm_86 | FileCheck %s
// RUN: %smem-tidy map %s --html %t.html
// RUN: FileCheck %s --check-prefix=PAGE --implicit-check-not='<script' --implicit-check-not=http < %t.html

// A page never replaces a source file, and is not written for a run that failed.
// RUN: cp %s %t.cu && %status 2 %smem-tidy map %t.cu --html %t.cu 2>&1 | FileCheck %s --check-prefix=KEPT
// RUN: cmp %s %t.cu
// RUN: rm %t.html && %status 2 %smem-tidy map %t.absent.cu --html %t.html && test ! -e %t.html
// RUN: %status 2 %smem-tidy map 2>&1 | FileCheck %s --check-prefix=NO-FILE
// KEPT: error: '--html' would overwrite the source file
// NO-FILE: error: 'map' needs a CUDA file

// PAGE: smem-partition-overlap
// PAGE: // &lt;script&gt;alert(&quot;x&quot;)&lt;/script&gt;
// PAGE: 32-way bank conflict reading &apos;tile&apos;
// PAGE: <rect class="collides" x="0.08" y="31.08"
// PAGE: <code>blend&lt;float&gt;</code>

// CHECK: map.cu:[[@LINE+7]]: transpose: 4096 static bytes
// CHECK-NEXT: launched at {{.*}} with 32x32 threads
// CHECK: tile float[32][32] static 0 4096 4 |{{#+}}|
// CHECK: entry to line [[@LINE+7]] W
// CHECK-NEXT: line [[@LINE+6]] to exit R
// CHECK: map.cu:[[@LINE+6]]: 32-way bank conflict reading 'tile'
// CHECK-NEXT: blocks per SM: 2 on sm_80, 1 on sm_86
__global__ void transpose(float *data) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = data[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  data[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

// CHECK: blend<float>: 1280 dynamic bytes
// CHECK: keys float[256] dynamic 0 1024 4 |{{#+x+ +}}| overlaps 'values'
// CHECK-NEXT: values float[256] dynamic 512 1024 4 |{{ +x+#+!+}}| overlaps 'keys'; 256 bytes past
// CHECK-NEXT: (launch) 0 1280 |{{=+ +}}|
template <typename T> __global__ void blend(T *data, int n) {
  extern __shared__ T buffer[];
  T *keys = buffer;
  T *values = buffer + n / 2;
  keys[threadIdx.x] = data[threadIdx.x];       // <script>alert("x")</script>
  values[threadIdx.x] = data[n + threadIdx.x]; // <script>alert("x")</script>
  __syncthreads();
  data[threadIdx.x] = keys[threadIdx.x] + values[n - 1 - threadIdx.x];
}

// CHECK: map.cu:[[@LINE+1]]: 'broken' is not drawn
__global__ void broken() {
  __shared__ float row[4];
  row[0] = undeclared;
}

void launch(float *data) {
  transpose<<<1, dim3(32, 32)>>>(data);
  blend<<<1, 256, 1280>>>(data, 256);
}
