// Cooperative groups: the grid, the cluster, the block, and groups of lanes within one warp.
#pragma once

namespace cooperative_groups {

/// The block, or some lanes of a warp.
class thread_group {
public:
  __device__ void sync() const { lanes ? __syncwarp(lanes) : __barrier_sync(0); }
  __device__ unsigned long long num_threads() const {
    return lanes ? __popc(lanes) : block_threads();
  }
  __device__ unsigned long long size() const { return num_threads(); }
  __device__ unsigned long long thread_rank() const {
    return lanes ? __popc(lanes & ((1u << block_rank() % 32) - 1)) : block_rank();
  }

protected:
  friend __device__ thread_group tiled_partition(const thread_group &, unsigned);

  __device__ explicit thread_group(unsigned mask) : lanes(mask) {}
  static __device__ unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static __device__ unsigned block_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static __device__ unsigned tile_lanes(unsigned size) {
    return ~0u >> (32 - size) << (block_rank() % 32 / size * size);
  }

  unsigned lanes; ///< Zero for the block.
};

struct thread_block : thread_group {
  __device__ thread_block() : thread_group(0) {}
  static __device__ void sync() { __barrier_sync(0); }
  static __device__ unsigned num_threads() { return block_threads(); }
  static __device__ unsigned size() { return block_threads(); }
  static __device__ unsigned thread_rank() { return block_rank(); }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 group_dim() { return blockDim; }
  static __device__ dim3 dim_threads() { return blockDim; }
};

struct coalesced_group : thread_group {
  __device__ explicit coalesced_group(unsigned mask) : thread_group(mask) {}
  __device__ void sync() const { __syncwarp(lanes); }
  __device__ unsigned num_threads() const { return __popc(lanes); }
  __device__ unsigned size() const { return num_threads(); }
  __device__ unsigned thread_rank() const { return thread_group::thread_rank(); }
  __device__ int any(int predicate) const { return __any_sync(lanes, predicate); }
  __device__ int all(int predicate) const { return __all_sync(lanes, predicate); }

  template <class T> __device__ T shfl(T value, unsigned rank) const {
    const int source = lane_of(rank % size());
    int words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    for (int &word : words)
      word = __shfl_sync(lanes, word, source);
    __builtin_memcpy(&value, words, sizeof(T));
    return value;
  }
  template <class T> __device__ T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <class T> __device__ T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + (thread_rank() + delta < size() ? delta : 0));
  }

protected:
  __device__ unsigned first_lane() const { return __ffs(lanes) - 1; }

private:
  __device__ unsigned lane_of(unsigned rank) const {
    unsigned rest = lanes >> first_lane();
    if (!(rest & (rest + 1))) // The lanes are adjacent.
      return first_lane() + rank;
    for (rest = lanes; rank; --rank)
      rest &= rest - 1;
    return __ffs(rest) - 1;
  }
};

template <unsigned Size, class Parent = void> struct thread_block_tile;

template <unsigned Size> struct thread_block_tile<Size, void> : coalesced_group {
  static_assert(Size <= 32, "a tile of several warps needs the CUDA Toolkit");

  __device__ explicit thread_block_tile(unsigned parent_rank, unsigned parent_size)
      : coalesced_group(tile_lanes(Size)), index(parent_rank / Size),
        count((parent_size + Size - 1) / Size) {}
  static constexpr __device__ unsigned num_threads() { return Size; }
  static constexpr __device__ unsigned size() { return Size; }
  static __device__ unsigned thread_rank() { return block_rank() % Size; }
  __device__ unsigned meta_group_rank() const { return index; }
  __device__ unsigned meta_group_size() const { return count; }
  __device__ unsigned ballot(int predicate) const {
    return __ballot_sync(lanes, predicate) >> first_lane();
  }
  template <class T> __device__ T shfl_xor(T value, unsigned mask) const {
    return shfl(value, thread_rank() ^ mask);
  }

private:
  unsigned index, count;
};

template <unsigned Size, class Parent> struct thread_block_tile : thread_block_tile<Size> {
  using thread_block_tile<Size>::thread_block_tile;
};

struct grid_group {
  /// To the shared memory of one block, this is a block barrier.
  static __device__ void sync() { __barrier_sync(0); }
  static __device__ bool is_valid() { return true; }
  static __device__ dim3 group_dim() { return gridDim; }
  static __device__ dim3 dim_blocks() { return gridDim; }
  static __device__ dim3 block_index() { return blockIdx; }
  static __device__ unsigned long long num_blocks() {
    return 1ull * gridDim.x * gridDim.y * gridDim.z;
  }
  static __device__ unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __device__ unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static __device__ unsigned long long size() { return num_threads(); }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
};

#if __CUDA_ARCH__ >= 900
struct cluster_group {
  static __device__ void sync() {
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
  }
  static __device__ dim3 dim_blocks() { return __clusterDim(); }
  static __device__ dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static __device__ unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static __device__ unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static __device__ unsigned num_threads() { return num_blocks() * thread_block::size(); }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ unsigned thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  template <class T> static __device__ T *map_shared_rank(T *address, int rank) {
    return static_cast<T *>(__cluster_map_shared_rank(address, rank));
  }
};
__device__ inline cluster_group this_cluster() { return {}; }
#endif

__device__ inline grid_group this_grid() { return {}; }
__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
__device__ inline thread_group tiled_partition(const thread_group &, unsigned size) {
  return thread_group(thread_group::tile_lanes(size));
}
template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(parent.thread_rank(), parent.size());
}
template <class Group> __device__ void sync(const Group &group) { group.sync(); }

#define SMEM_OPERATION(name, result)                                                               \
  template <class T> struct name {                                                                 \
    __device__ T operator()(T a, T b) const { return result; }                                     \
  };
SMEM_OPERATION(plus, a + b)
SMEM_OPERATION(less, b < a ? b : a)
SMEM_OPERATION(greater, a < b ? b : a)
SMEM_OPERATION(bit_and, a &b)
SMEM_OPERATION(bit_or, a | b)
SMEM_OPERATION(bit_xor, a ^ b)
#undef SMEM_OPERATION

template <class Group, class T, class Operation = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Operation operation = {}) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    const T earlier = group.shfl_up(value, delta);
    if (delta <= group.thread_rank())
      value = operation(value, earlier);
  }
  return value;
}
template <class Group, class T, class Operation = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Operation operation = {}) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
  return group.thread_rank() ? earlier : T{};
}
template <class Group, class T, class Operation>
__device__ T reduce(const Group &group, T value, Operation operation) {
  return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

} // namespace cooperative_groups
