"""Whole numbers in sentences, written as the pages write them."""

from django.utils.formats import get_format


def grouped(number: int) -> str:
    """Digits grouped as the reader's language does, and a true minus sign."""
    return f"{number:,}".replace(",", get_format("THOUSAND_SEPARATOR")).replace("-", "−")
