"""Language models: text in, a typed answer out, and never a tool."""

from mailwright_core.models.claude import DEFAULT_WRITER
from mailwright_core.models.interface import Model, ModelFailed, Models

__all__ = ["DEFAULT_WRITER", "Model", "ModelFailed", "Models"]
