"""An exception for each RUNG_ERR_* of rung.h."""


class Error(Exception):
    """The library refused a call. `status` is its RUNG_ERR_* value."""

    status: int


class PointError(Error, ValueError):
    """The peer's public key was rejected."""

    status = -1


class BackendError(Error, ValueError):
    """No back end of that name is usable here."""

    status = -2


class RandomError(Error, OSError):
    """The operating system gave no random bytes."""

    status = -3


class FieldError(Error, ValueError):
    """The name, modulus or field cannot be used."""

    status = -4


class SignatureError(Error, ValueError):
    """The signature was rejected."""

    status = -5


class ContextError(Error, ValueError):
    """The context is longer than 255 bytes."""

    status = -6


class StreamError(Error, ValueError):
    """The calls came out of order, or the message changed between passes."""

    status = -7


def error_for(status: int) -> type[Error]:
    """The class that rung._native raises."""
    errors = (
        PointError,
        BackendError,
        RandomError,
        FieldError,
        SignatureError,
        ContextError,
        StreamError,
    )
    return next((error for error in errors if error.status == status), Error)
