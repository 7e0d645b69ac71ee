"""What every route shares: who may call, reading a request, errors, retries and the schema."""
