"""Mirrors stored runs to MLflow. Only the worker process ever imports MLflow."""
