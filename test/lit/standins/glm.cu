// GLM's types have their true layout with no GLM.
// RUN: %status 1 %smem-tidy %s -- -DSLOTS=127 | FileCheck %s --implicit-check-not=warning:
// RUN: %smem-tidy %s -- -DSLOTS=192

#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <omp.h>

static_assert(sizeof(glm::vec3) == 12 && alignof(glm::vec4) == 4 && sizeof(glm::mat3) == 36);
static_assert(sizeof(glm::quat) == 16);

__global__ void rotate(const glm::vec3 *points, float *out) {
  __shared__ float storage[SLOTS];
  const glm::mat3 turn(0, 1, 0, -1, 0, 0, 0, 0, 1);
  const glm::vec3 point = glm::mat3_cast(glm::inverse(glm::quat_cast(turn))) * glm::transpose(turn) * glm::normalize(points[threadIdx.x]) + 0.5f;
  // CHECK: [[@LINE+1]]:{{.*}} warning: {{.*}} [smem-out-of-bounds]
  reinterpret_cast<glm::vec3 *>(storage)[threadIdx.x] = glm::clamp(point, 0.f, 1.f);
  __syncthreads();
  out[threadIdx.x] = glm::dot(glm::vec4(glm::make_vec3(storage), 1), glm::vec4(2));
}

void launch(const glm::vec3 *points, float *out) {
  rotate<<<omp_get_max_threads(), 64>>>(points, out);
}
