"""Backups, which restore into either database, in this version and every later one."""
