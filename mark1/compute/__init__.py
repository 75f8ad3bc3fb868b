"""Fast arithmetic: compiled kernels and their cache, vector lanes, hashed random numbers, resampling and BLAS.

This is the only package that imports numba.
"""
