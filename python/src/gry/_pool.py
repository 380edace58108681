import weakref
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class ArrayPool:
    """Makes arrays of one shape, in the memory of earlier ones that nothing refers to any more.

    malloc would often give such large blocks back to the system, and faulting their pages in again
    costs a good part of a step.
    """

    def __init__(self, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self._shape, self._dtype = shape, dtype
        self._buffers: deque[tuple[memoryview, weakref.ref[NDArray[Any]]]] = deque(maxlen=4)

    def empty(self) -> NDArray[Any]:
        for place, (memory, user) in enumerate(self._buffers):  # noqa: B007
            if user() is None:
                del self._buffers[place]
                break
        else:
            memory = np.empty(self._shape, self._dtype).data
        # Its base is no array, so NumPy makes this one the base of every view, which keeps it alive.
        flat = np.frombuffer(memory, self._dtype)
        self._buffers.append((memory, weakref.ref(flat)))
        return flat.reshape(self._shape)
