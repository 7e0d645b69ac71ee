"""The sweep and its Celery tasks."""
