"""Encodes the examples for training."""

import numpy as np

from mailwright_core import settings
from mailwright_core.index.encoder.encoder import Encoder
from mailwright_core.index.encoder.files import DEFAULT_MODEL


class RememberingEncoder(Encoder):
    """Encodes each sentence once, and keeps its vectors at half the size."""

    def __init__(self):
        super().__init__(settings.model_folder(), DEFAULT_MODEL)
        self.known = {}

    def token_vectors(self, texts):
        new = [text for text in texts if text not in self.known]
        self.known.update(zip(new, map(np.float16, super().token_vectors(new)), strict=True))
        return [self.known[text] for text in texts]
