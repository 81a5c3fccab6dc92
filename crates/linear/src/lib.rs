//! Linear models as loss × penalty × solver, each fit with a duality gap.
