"""Calls a kernel on unaligned buffers, which may overlap."""

import ctypes

MARGIN = 65  # odd, so that no buffer is aligned
FILL = b"\xa5"


class Kernel:
    """Takes the size of the output and the kernel's other arguments: bytes, or an int for a flag.

    Every call checks that nothing but the output changed. `function` is the bare ctypes function.
    """

    def __init__(self, backend, address):
        self.backend = backend
        self.function = ctypes.CFUNCTYPE(None)(address)

    def __call__(self, out_size, *arguments, over=None, shift=0):
        """With `over`, the output starts `shift` bytes after the start of that argument."""
        gap = FILL * (2 * out_size + MARGIN)
        image, starts = bytearray(gap), {}
        for index, argument in enumerate(arguments):
            if not isinstance(argument, int):
                starts[index] = len(image)
                image += bytes(argument) + gap
        out = MARGIN if over is None else starts[over] + shift
        memory = ctypes.create_string_buffer(bytes(image), len(image))
        base = ctypes.addressof(memory)
        words = [base + starts[i] if i in starts else flag for i, flag in enumerate(arguments)]
        self.function(*map(ctypes.c_size_t, [base + out, *words]))
        result = memory.raw[out : out + out_size]
        image[out : out + out_size] = result
        assert memory.raw == image, "the kernel wrote outside its output"
        return result
