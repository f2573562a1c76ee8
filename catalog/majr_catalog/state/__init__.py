"""What users and jobs write beside the library: topics, accounts, jobs and search histories."""
