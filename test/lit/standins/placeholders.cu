// A missing header costs only the kernels whose shared accesses need it.
// RUN: %statuses %s -- '-DSYNC=' > %t.faulty
// RUN: FileCheck %s --check-prefix=FAULT --implicit-check-not=smem- < %t.faulty
// RUN: %statuses %s -- '-DSYNC=__syncthreads()' > %t.sound
// RUN: FileCheck %s --implicit-check-not=smem-missing-sync --implicit-check-not=smem-out-of < %t.sound
#include <absent/library.h>

// FAULT: finding placeholders.cu:[[@LINE+6]] smem-missing-sync
// CHECK-DAG: kernel throughFunction partial: it was run with unknown values, since it does not compile ({{.*}}'absent'); 'absent/library.h' could not be found
__global__ void throughFunction(const float *in, float *out) {
  __shared__ float tile[64];
  tile[threadIdx.x] = absent::activate<3>(in[threadIdx.x]) * ABSENT_SCALE;
  SYNC;
  out[threadIdx.x] = absent::math::clamp(tile[63 - threadIdx.x], 0.f, 1.f);
}

struct Particle {
  absent::Vector<float, 3> position;
  float mass;
};

// FAULT: finding placeholders.cu:[[@LINE+8]] smem-missing-sync
// CHECK-DAG: kernel throughTypes partial
__global__ void throughTypes(Particle *particles, absent::Settings *settings, Weight weight) {
  __shared__ float tile[64];
  absent::Vector<float, 3> centre = particles[threadIdx.x].position;
  float sum = settings->offset.x;
  tile[threadIdx.x % 64] = sum += centre.x * weight + centre[1];
  SYNC;
  particles[threadIdx.x].mass = tile[63 - threadIdx.x % 64];
}

// Each of these calls may be what orders the accesses, or what gives the index.
// CHECK-DAG: kernel mayWait partial
__global__ void mayWait(float *out) {
  __shared__ float tile[64];
  tile[threadIdx.x] = out[threadIdx.x];
  const float total = absent::blockSum(1.f);
  out[threadIdx.x] = tile[63 - threadIdx.x] / total;
}

// CHECK-DAG: kernel mayLock partial
__global__ void mayLock(int *mutex, int *out) {
  __shared__ int count;
  count = 0;
  __syncthreads();
  absent::lock(mutex);
  out[threadIdx.x] = count++;
  absent::unlock(mutex);
}

// CHECK-DAG: kernel mayWrite partial
__global__ void mayWrite(int *out) {
  __shared__ int tile[64];
  int index = 64;
  const int value = absent::locate(index);
  tile[index] = value;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];
}

// FAULT: finding placeholders.cu:[[@LINE+2]] smem-not-analyzed
// CHECK-DAG: kernel needsType skipped: {{.*}}undeclared identifier 'absent'
__global__ void needsType(Particle *out) {
  __shared__ Particle tile[64];
  tile[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

// FAULT: finding placeholders.cu:[[@LINE+2]] smem-not-analyzed
// CHECK-DAG: kernel needsSize skipped
__global__ void needsSize(char *out) {
  __shared__ char bytes[64 * sizeof(Particle)];
  out[threadIdx.x] = bytes[threadIdx.x * 16];
}

// FAULT: finding placeholders.cu:[[@LINE+2]] smem-not-analyzed
// CHECK-DAG: kernel mayReturn skipped
__global__ void mayReturn(int *out) {
  __shared__ int tile[32];
  RETURN_UNLESS(threadIdx.x < 32);
  out[threadIdx.x] = tile[threadIdx.x] = 1;
}

// CHECK-DAG: plain needsNothing
__global__ void needsNothing(Particle *particles) { particles[threadIdx.x].position.x = ABSENT_SCALE; }

// CHECK-DAG: kernel mayHideShared partial
__global__ void mayHideShared(float *out) { out[0] = absentScratch[threadIdx.x]; }

void launch(float *numbers, int *integers) {
  throughFunction<<<1, 64>>>(numbers, numbers);
  mayWait<<<1, 64>>>(numbers);
  mayLock<<<1, 64>>>(integers, integers);
  mayWrite<<<1, 64>>>(integers);
  mayReturn<<<1, 64>>>(integers);
}
