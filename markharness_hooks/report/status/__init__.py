"""The report of `status`, in each of its formats."""
