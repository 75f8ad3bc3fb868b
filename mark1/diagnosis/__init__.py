"""Why a scenario does not learn. Every remedy is tried before it is offered."""

from mark1.diagnosis.checklist import Diagnosis, Finding, diagnose

__all__ = ["Diagnosis", "Finding", "diagnose"]
