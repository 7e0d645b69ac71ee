"""How a use case says no. Pages, the API and commands each show the same sentence."""

from django.core.exceptions import PermissionDenied


class Refused(Exception):
    """Nothing was changed. The message says what to do instead; `code` is stable, for programs."""

    def __init__(self, message: object, code: str = "refused") -> None:
        super().__init__(str(message))
        self.message = str(message)
        self.code = code


class Forbidden(Refused, PermissionDenied):
    """This person may not do that."""

    def __init__(self, message: object, code: str = "forbidden") -> None:
        super().__init__(message, code)
