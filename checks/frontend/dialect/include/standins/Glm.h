// Stands in for GLM's vectors, matrices and quaternions, with their true sizes.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#define SMEM_GLM __host__ __device__

namespace glm {

using length_t = int;
enum qualifier { packed_highp, defaultp = packed_highp, highp = packed_highp };
template <length_t N, class T, qualifier = defaultp> struct vec;

namespace standin {
template <length_t N, class T> struct Components;
template <class T> struct Components<2, T> {
  union {
    T x, r, s;
  };
  union {
    T y, g, t;
  };
};
template <class T> struct Components<3, T> : Components<2, T> {
  union {
    T z, b, p;
  };
};
template <class T> struct Components<4, T> : Components<3, T> {
  union {
    T w, a, q;
  };
};

/// The vector or matrix whose part `i` is `part(i)`.
template <class Whole, class Part> SMEM_GLM Whole build(Part part) {
  Whole whole;
  for (length_t i = 0; i < Whole::length(); ++i)
    whole[i] = part(i);
  return whole;
}

/// Writes scalars and vectors one after the other, as far as `end`.
template <class T, class U> SMEM_GLM void append(T *&next, T *end, const U &scalar) {
  if (next != end)
    *next++ = T(scalar);
}
template <class T, length_t N, class U>
SMEM_GLM void append(T *&next, T *end, const vec<N, U> &vector) {
  for (length_t i = 0; i < N; ++i)
    append(next, end, vector[i]);
}
template <class T, class... Parts>
SMEM_GLM void fill(T *next, length_t count, const Parts &...parts) {
  T *const end = next + count;
  (append(next, end, parts), ...);
}
} // namespace standin

template <length_t N, class T, qualifier> struct vec : standin::Components<N, T> {
  using value_type = T;
  vec() = default;
  SMEM_GLM explicit vec(T all) { standin::fill(&this->x, N, all, all, all, all); }
  template <length_t M, class U> SMEM_GLM vec(const vec<M, U> &other) {
    standin::fill(&this->x, N, other);
  }
  template <class A, class B, class... Rest>
  SMEM_GLM vec(const A &a, const B &b, const Rest &...rest) {
    standin::fill(&this->x, N, a, b, rest...);
  }
  SMEM_GLM static constexpr length_t length() { return N; }
  SMEM_GLM T &operator[](length_t i) { return (&this->x)[i]; }
  SMEM_GLM const T &operator[](length_t i) const { return (&this->x)[i]; }
  SMEM_GLM vec operator-() const { return T(0) - *this; }

#define SMEM_SCALED(Whole, op)                                                                     \
  friend SMEM_GLM Whole operator op(const Whole &a, T b) {                                         \
    return standin::build<Whole>([&](int i) { return a[i] op b; });                                \
  }                                                                                                \
  friend SMEM_GLM Whole operator op(T a, const Whole &b) {                                         \
    return standin::build<Whole>([&](int i) { return a op b[i]; });                                \
  }                                                                                                \
  template <class U> SMEM_GLM Whole &operator op## = (const U &b) { return *this = *this op b; }
#define SMEM_PARTWISE(Whole, op)                                                                   \
  SMEM_SCALED(Whole, op)                                                                           \
  friend SMEM_GLM Whole operator op(const Whole &a, const Whole &b) {                              \
    return standin::build<Whole>([&](int i) { return a[i] op b[i]; });                             \
  }
  SMEM_PARTWISE(vec, +)
  SMEM_PARTWISE(vec, -)
  SMEM_PARTWISE(vec, *)
  SMEM_PARTWISE(vec, /)
};

template <length_t Columns, length_t Rows, class T, qualifier = defaultp> struct mat {
  using value_type = T;
  using col_type = vec<Rows, T>;
  col_type columns[Columns];

  mat() = default;
  SMEM_GLM explicit mat(T diagonal) {
    for (length_t i = 0; i < Columns * Rows; ++i)
      columns[i / Rows][i % Rows] = i / Rows == i % Rows ? diagonal : T(0);
  }
  template <length_t C, length_t R> SMEM_GLM mat(const mat<C, R, T> &other) : mat(T(1)) {
    for (length_t i = 0; i < Columns && i < C; ++i)
      standin::fill(&columns[i].x, Rows, other[i]);
  }
  template <class A, class B, class... Rest>
  SMEM_GLM mat(const A &a, const B &b, const Rest &...rest) {
    standin::fill(&columns[0].x, Columns * Rows, a, b, rest...);
  }
  SMEM_GLM static constexpr length_t length() { return Columns; }
  SMEM_GLM col_type &operator[](length_t i) { return columns[i]; }
  SMEM_GLM const col_type &operator[](length_t i) const { return columns[i]; }
  SMEM_GLM mat operator-() const { return T(0) - *this; }

  SMEM_PARTWISE(mat, +)
  SMEM_PARTWISE(mat, -)
  SMEM_SCALED(mat, *)
  SMEM_SCALED(mat, /)
#undef SMEM_PARTWISE
#undef SMEM_SCALED
  SMEM_GLM col_type operator*(const vec<Columns, T> &v) const {
    col_type sum(T(0));
    for (length_t i = 0; i < Columns; ++i)
      sum += columns[i] * v[i];
    return sum;
  }
  template <length_t C> SMEM_GLM mat<C, Rows, T> operator*(const mat<C, Columns, T> &m) const {
    return standin::build<mat<C, Rows, T>>([&](int i) { return *this * m[i]; });
  }
  friend SMEM_GLM vec<Columns, T> operator*(const col_type &v, const mat &m) {
    return transpose(m) * v;
  }
};

#define SMEM_ALIASES(n)                                                                            \
  using vec##n = vec<n, float>;                                                                    \
  using fvec##n = vec<n, float>;                                                                   \
  using dvec##n = vec<n, double>;                                                                  \
  using ivec##n = vec<n, int>;                                                                     \
  using uvec##n = vec<n, unsigned>;                                                                \
  using mat##n = mat<n, n, float>;                                                                 \
  using fmat##n = mat##n;                                                                          \
  using dmat##n = mat<n, n, double>;                                                               \
  using mat##n##x2 = mat<n, 2, float>;                                                             \
  using mat##n##x3 = mat<n, 3, float>;                                                             \
  using mat##n##x4 = mat<n, 4, float>;                                                             \
  template <class T> SMEM_GLM vec<n, T> make_vec##n(const T *parts) {                              \
    return *reinterpret_cast<const vec<n, T> *>(parts);                                            \
  }                                                                                                \
  template <class T> SMEM_GLM mat<n, n, T> make_mat##n(const T *parts) {                           \
    return *reinterpret_cast<const mat<n, n, T> *>(parts);                                         \
  }
SMEM_ALIASES(2)
SMEM_ALIASES(3)
SMEM_ALIASES(4)
#undef SMEM_ALIASES

#define SMEM_UNARY(name)                                                                           \
  using std::name;                                                                                 \
  template <length_t N, class T> SMEM_GLM vec<N, T> name(const vec<N, T> &v) {                     \
    return standin::build<vec<N, T>>([&](int i) { return name(v[i]); });                           \
  }
SMEM_UNARY(abs)
SMEM_UNARY(floor)
SMEM_UNARY(ceil)
SMEM_UNARY(round)
SMEM_UNARY(sqrt)
SMEM_UNARY(exp)
SMEM_UNARY(log)
SMEM_UNARY(sin)
SMEM_UNARY(cos)
SMEM_UNARY(tan)
SMEM_UNARY(asin)
SMEM_UNARY(acos)
SMEM_UNARY(atan)
#undef SMEM_UNARY
template <class T> SMEM_GLM T atan(T y, T x) { return std::atan2(y, x); }

#define SMEM_CHOICE(name, op)                                                                      \
  template <class T> SMEM_GLM T name(T a, T b) { return b op a ? b : a; }                          \
  template <length_t N, class T> SMEM_GLM vec<N, T> name(vec<N, T> a, vec<N, T> b) {               \
    return standin::build<vec<N, T>>([&](int i) { return name(a[i], b[i]); });                     \
  }                                                                                                \
  template <length_t N, class T> SMEM_GLM vec<N, T> name(vec<N, T> a, T b) {                       \
    return name(a, vec<N, T>(b));                                                                  \
  }
SMEM_CHOICE(min, <)
SMEM_CHOICE(max, >)
#undef SMEM_CHOICE

template <class T, class U> SMEM_GLM T clamp(T value, U low, U high) {
  return glm::min(glm::max(value, low), high);
}
template <class T, class U> SMEM_GLM T mix(T a, T b, U weight) { return a + (b - a) * weight; }
template <class T, class U> SMEM_GLM T lerp(T a, T b, U weight) { return mix(a, b, weight); }
template <class T> SMEM_GLM constexpr T epsilon() { return std::numeric_limits<T>::epsilon(); }
template <class T> SMEM_GLM constexpr T pi() { return T(M_PI); }
template <class T> SMEM_GLM auto value_ptr(T &whole) {
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const typename T::value_type,
                                             typename T::value_type> *>(&whole);
}

template <length_t N, class T> SMEM_GLM T dot(const vec<N, T> &a, const vec<N, T> &b) {
  T sum = 0;
  for (length_t i = 0; i < N; ++i)
    sum += a[i] * b[i];
  return sum;
}
template <length_t N, class T> SMEM_GLM T length(const vec<N, T> &v) { return sqrt(dot(v, v)); }
template <length_t N, class T> SMEM_GLM T distance(const vec<N, T> &a, const vec<N, T> &b) {
  return length(a - b);
}
template <length_t N, class T> SMEM_GLM vec<N, T> normalize(const vec<N, T> &v) {
  return v / length(v);
}
template <class T> SMEM_GLM vec<3, T> cross(const vec<3, T> &a, const vec<3, T> &b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <length_t C, length_t R, class T>
SMEM_GLM mat<C, R, T> outerProduct(const vec<R, T> &a, const vec<C, T> &b) {
  return standin::build<mat<C, R, T>>([&](int i) { return a * b[i]; });
}
template <length_t C, length_t R, class T> SMEM_GLM mat<R, C, T> transpose(const mat<C, R, T> &m) {
  return standin::build<mat<R, C, T>>(
      [&](int row) { return standin::build<vec<C, T>>([&](int i) { return m[i][row]; }); });
}

template <class T, qualifier = defaultp> struct qua {
  using value_type = T;
  T x, y, z, w;

  qua() = default;
  SMEM_GLM constexpr qua(T w, T x, T y, T z) : x(x), y(y), z(z), w(w) {}
  SMEM_GLM T &operator[](length_t i) { return (&x)[i]; }
  SMEM_GLM const T &operator[](length_t i) const { return (&x)[i]; }
  SMEM_GLM qua operator-() const { return *this * T(-1); }
  SMEM_GLM qua operator+(const qua &q) const { return {w + q.w, x + q.x, y + q.y, z + q.z}; }
  SMEM_GLM qua operator-(const qua &q) const { return *this + -q; }
  SMEM_GLM qua operator*(T s) const { return {w * s, x * s, y * s, z * s}; }
  SMEM_GLM qua operator/(T s) const { return *this * (T(1) / s); }
  friend SMEM_GLM qua operator*(T s, const qua &q) { return q * s; }
};
using quat = qua<float>;
using fquat = qua<float>;
using dquat = qua<double>;

template <class T> SMEM_GLM T dot(const qua<T> &a, const qua<T> &b) {
  return a.w * b.w + a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T> SMEM_GLM T length(const qua<T> &q) { return sqrt(dot(q, q)); }
template <class T> SMEM_GLM qua<T> normalize(const qua<T> &q) { return q / length(q); }
template <class T> SMEM_GLM qua<T> conjugate(const qua<T> &q) { return {q.w, -q.x, -q.y, -q.z}; }
template <class T> SMEM_GLM qua<T> inverse(const qua<T> &q) { return conjugate(q) / dot(q, q); }
template <class T> SMEM_GLM vec<3, T> rotate(const qua<T> &q, const vec<3, T> &v) {
  const vec<3, T> axis(q.x, q.y, q.z);
  return v + T(2) * cross(axis, cross(axis, v) + q.w * v);
}
template <class T> SMEM_GLM vec<3, T> operator*(const qua<T> &q, const vec<3, T> &v) {
  return rotate(q, v);
}
template <class T> SMEM_GLM mat<3, 3, T> mat3_cast(const qua<T> &q) {
  return standin::build<mat<3, 3, T>>([&](int i) { return q * mat<3, 3, T>(T(1))[i]; });
}

// These have no body: to the analysis, a result is some function of the operand.
template <length_t N, class T> SMEM_GLM __attribute__((const)) T determinant(mat<N, N, T>);
template <length_t N, class T> SMEM_GLM __attribute__((const)) mat<N, N, T> inverse(mat<N, N, T>);
template <length_t N, class T> SMEM_GLM __attribute__((const)) qua<T> quat_cast(mat<N, N, T>);
template <class T> SMEM_GLM __attribute__((const)) qua<T> slerp(qua<T>, qua<T>, T);
template <class T> SMEM_GLM __attribute__((const)) qua<T> operator*(qua<T>, qua<T>);

} // namespace glm

#undef SMEM_GLM
