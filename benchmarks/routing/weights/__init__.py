"""Trains the classifiers that ship in `weights/`, from the model-written messages here."""
