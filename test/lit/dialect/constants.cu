// nvcc takes a static member for a constant even through a reference, and a file may rely on one
// standard header to bring in another.
// RUN: %check %s -- -DROWS=31
// RUN: %silent %s -- -DROWS=32

struct Shape {
  static constexpr int Rows = ROWS, Columns = 2;
};
struct Problem {
  Shape shape;
};

template <int Value> __device__ int valueOf() { return Value; }
constexpr int Threads = std::get<0>(std::make_tuple(64, 1));

__device__ void fill(const Problem &problem, const Shape &whole, int *out) {
  const Shape &shape = problem.shape;
  constexpr int Size = shape.Rows * 2, Columns = whole.Columns;
  __shared__ int tile[Size];
  // CHECK: :[[@LINE+1]]:{{.*}}[smem-out-of-bounds]
  tile[threadIdx.x] = valueOf<Columns>();
  __syncthreads();
  out[threadIdx.x] = tile[0];
}

__global__ void kernel(Problem problem, int *out) { fill(problem, problem.shape, out); }
void launch(int *out) { kernel<<<1, Threads>>>({}, out); }
