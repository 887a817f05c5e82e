"""Store a fitted pipeline without pickle, and predict with it later."""
