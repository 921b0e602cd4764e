"""The default model: training, scoring, policy and reasons."""
