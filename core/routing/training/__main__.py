"""Run after changing the messages or the features: `python -m core.routing.training`."""

from core.routing.classifier import WEIGHTS
from core.routing.training.fitting import audience_examples, fit, route_examples, save, with_manners

save(WEIGHTS / "routes.json", *fit(with_manners(route_examples())))
save(WEIGHTS / "audience.json", *fit(audience_examples()))
