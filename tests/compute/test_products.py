import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from mark1.compute.jit import kernel
from mark1.compute.products import Block, Scratch, add_product

product = kernel(add_product)


@given(
    rows=st.integers(1, 40),
    inner=st.integers(1, 70),
    columns=st.integers(1, 150),
    is_sparse=st.booleans(),
    is_transposed=st.booleans(),
)
@example(rows=3, inner=9, columns=16, is_sparse=True, is_transposed=False)
@example(rows=32, inner=64, columns=65, is_sparse=True, is_transposed=False)
@example(rows=32, inner=64, columns=143, is_sparse=True, is_transposed=True)
def test_a_product_is_added_to_its_block_and_to_nothing_else(rows, inner, columns, is_sparse, is_transposed):
    random = np.random.default_rng(rows)
    a = (random.normal(size=(rows, inner)) * (random.random((rows, inner)) < 0.4)).astype(np.float32)
    b = random.normal(size=(inner, columns)).astype(np.float32)
    out = random.normal(size=(rows, columns + 3)).astype(np.float32)
    expected = out.copy()
    expected[:, 2:-1] -= 0.5 * a @ b
    a_block = Block(a.T.ravel(), 0, 1, rows) if is_transposed else Block(a.ravel(), 0, inner, 1)
    out_block = Block(out.ravel(), 2, columns + 3, 1)
    scratch = Scratch(np.ones(2, np.float32), np.empty(inner, np.int32))
    product(out_block, -0.5, a_block, Block(b.ravel(), 0, columns, 1), rows, inner, columns, is_sparse, scratch)
    np.testing.assert_allclose(out, expected, atol=1e-4)
