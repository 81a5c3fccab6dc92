//! What needs no oracle. `tests/test_minimax_oracle.py` checks the solvers against cvxpy.

mod edges;
mod logistic;
mod procedure;
mod properties;
mod rules;
mod support;
