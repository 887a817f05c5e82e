"""Carries a plan out: who computes each batch, and what happens to each result."""
