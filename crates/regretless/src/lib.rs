//! Pick the model that is never far from the best: minimax-regret selection.
