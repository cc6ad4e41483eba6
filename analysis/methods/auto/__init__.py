"""The default method: small models on physical ratios, chosen on inner folds."""
