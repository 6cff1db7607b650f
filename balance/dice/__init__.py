"""Die codes, exact distributions, the table sampler and seeded streams."""
