"""scikit-learn's estimator protocol, met without importing scikit-learn until it asks."""

import inspect
import reprlib
from typing import Any, Self

from engine.columns import TASKS
from engine.errors import InputError
from engine.words import listing, quoted


class Estimator:
    """Its parameters are those of the model's `__init__`, kept as they were given, as `clone` requires."""

    _given: dict[str, Any]

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        model = super().__new__(cls)
        model._given = dict(zip(cls._defaults(), arguments, strict=False)) | keywords
        return model

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        _self, *parameters = inspect.signature(cls.__init__).parameters.values()
        return {parameter.name: parameter.default for parameter in parameters}

    def _changed(self) -> dict[str, Any]:
        """The parameters that calls such as `with_settings` have changed since the model was made."""
        return {}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return self._defaults() | self._given | self._changed()

    def set_params(self, **changes: Any) -> Self:
        """Changes these settings in place. The model then has to be fitted again."""
        parameters = self.get_params()
        for name in changes:
            if name not in parameters:
                choices = listing(parameters, "or", len(parameters))
                raise InputError(f"There is no setting {quoted(name)}; choose {choices}.")
        self.__dict__ = type(self)(**(parameters | changes)).__dict__
        return self

    def __repr__(self) -> str:
        defaults = self._defaults()
        shown = [
            f"{name}={reprlib.repr(value)}"
            for name, value in self.get_params().items()
            if repr(value) != repr(defaults[name])  # An array of centres cannot be compared with ==.
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    def _estimator_kind(self) -> str:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        kind = self._estimator_kind()
        return Tags(
            estimator_type=kind,
            target_tags=TargetTags(required=kind != "clusterer"),
            classifier_tags=ClassifierTags() if kind == "classifier" else None,
            regressor_tags=RegressorTags() if kind == "regressor" else None,
            input_tags=InputTags(allow_nan=True, categorical=True, string=True),
        )


class Predictor(Estimator):
    """A classifier or a regressor, as its target makes it."""

    task: str | None

    def __sklearn_is_fitted__(self) -> bool:
        raise NotImplementedError

    def _estimator_kind(self) -> str:
        if self.__sklearn_is_fitted__():
            return "classifier" if hasattr(self, "classes_") else "regressor"
        # scikit-learn asks before any target is seen, to choose its folds. It stratifies a classifier's only if the
        # target looks like classes, whereas plain folds of a table sorted by class would each lack one.
        return "classifier" if TASKS.get(self.task or "classification", True) else "regressor"
