//! Matrices, seeded random streams and SIMD kernels chosen at run time.
