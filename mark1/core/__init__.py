"""What every learner shares: its contract, training, labels, seeds, readings, snapshots, saving and registries."""
