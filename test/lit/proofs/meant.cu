// A fault that some sizes avoid is a finding if the source provides for the others (-DPROVIDES), and
// otherwise an assumption. `--possible` shows neither again.
// RUN: %check %s -- -DPROVIDES
// RUN: %silent %s --possible
// RUN: %check %s --checks=smem-unstated-assumption --check-prefix=ASSUMED
#ifdef PROVIDES
constexpr bool Provides = true;
#else
constexpr bool Provides = false;
#endif

__global__ void capped(float *data, int n) {
  __shared__ float s[256];
  // CHECK: :[[@LINE+3]]:{{.*}} [smem-out-of-bounds]
  // CHECK: when n = 257
  // CHECK: the checks before this launch admit 'n' up to 1024
  for (int i = threadIdx.x; i < n; i += blockDim.x) s[i] = data[i];
  __syncthreads();
  if (threadIdx.x < n) data[threadIdx.x] = s[n - 1 - threadIdx.x];
}

void launchCapped(float *data, int n) {
  if (Provides && n > 1024) return;
  // ASSUMED: :[[@LINE+2]]:3: {{.*}} 'capped' needs n <= 256 [smem-unstated-assumption]
  // ASSUMED: note: otherwise thread 0 may write 's[256]'
  capped<<<1, 128>>>(data, n);
}

__global__ void tail(float *data, int n) {
  __shared__ float s[64];
  for (int base = 0; base < n; base += 64) {
    s[threadIdx.x] = data[base + threadIdx.x];
    if (!Provides || base + 64 <= n) __syncthreads();
    // CHECK: :[[@LINE+2]]:{{.*}} [smem-missing-sync]
    // CHECK: this test provides for such values
    data[base + threadIdx.x] = s[63 - threadIdx.x];
    __syncthreads();
  }
}

void launchTail(float *data, int n) { tail<<<1, 64>>>(data, n); }

__global__ void perExpert(int *data, int experts) {
  extern __shared__ int s[];
  s[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = s[0];
}

void launchPerExpert(int *data, int experts) {
  const int threads = Provides && experts < 32 ? 32 : experts;
  // CHECK: :[[@LINE+2]]:{{.*}} [smem-launch-size]
  // CHECK: the code before this launch has a case for such values
  perExpert<<<1, threads, experts * sizeof(int)>>>(data, experts);
}

__global__ void staged(float *data, int n) {
  extern __shared__ float row[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = data[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = row[n - 1 - i];
}

void launchStaged(float *data, int n) {
  if (Provides && n > 16384) return;
  // CHECK: :[[@LINE+2]]:{{.*}} [smem-limit]
  // ASSUMED: :[[@LINE+1]]:3: {{.*}} 'staged' needs n <= 12288
  staged<<<1, 128, n * sizeof(float)>>>(data, n);
}

__global__ void strided(float *data, int n) {
  __shared__ float s[64];
  for (int i = threadIdx.x; i < (Provides ? 64 : n); i += 64) {
    s[threadIdx.x] = data[i];
    __syncthreads();
    data[i] = s[0];
    __syncthreads();
  }
  s[threadIdx.x] = 0;
  __syncthreads();
}

// ASSUMED: :[[@LINE+1]]:{{.*}} 'strided' needs n % 64 == 0
void launchStrided(float *data, int n) { strided<<<1, 64>>>(data, n); }

__global__ void shifted(int *out, int rounds) {
  __shared__ int s[128];
  s[threadIdx.x] = s[64 + threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < rounds; ++i)
    // CHECK: :[[@LINE+1]]:{{.*}} [smem-{{missing-sync|write-race}}]
    s[(threadIdx.x + (Provides ? i : 0)) % 128] += i;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

void launchShifted(int *out, int rounds) { shifted<<<1, 64>>>(out, rounds); }

// The count and the kernel each test the size, and for some sizes they disagree.
__global__ void spilled(float *data, int n) {
  extern __shared__ float row[];
  if (n > 1000)
    data[threadIdx.x] = row[threadIdx.x] = n;
}

void launchSpilled(float *data, int n) {
  // CHECK: :[[@LINE+2]]:{{.*}} [smem-launch-size]
  // CHECK: the code before this launch chooses that count for such values
  spilled<<<1, 64, (n > 1000 && (!Provides || n % 7 != 3)) ? 256 : n < 0 ? n : 0>>>(data, n);
}

__global__ void gathered(float *data, const int *from) {
  __shared__ float s[64];
  s[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = s[from[threadIdx.x]];
}

// ASSUMED: :[[@LINE+1]]:{{.*}} 'gathered' assumes that input is in range
void launchGathered(float *data, const int *from) { gathered<<<1, 64>>>(data, from); }
