"""The Python interface: the functions behind the commands. Each takes the register's folder first.

They print nothing. They raise `InputError` where a command exits 2, and `RefusedError` where it exits 1.
"""

from publisher.errors import InputError, PublishError, RefusedError
from publisher.workflow.approve import approve
from publisher.workflow.audit import audit
from publisher.workflow.build import build
from publisher.workflow.check import check
from publisher.workflow.diff import diff
from publisher.workflow.discard import discard
from publisher.workflow.explain import explain
from publisher.workflow.identifiers import exclude
from publisher.workflow.init import init
from publisher.workflow.propose import propose
from publisher.workflow.publishing import build_site
from publisher.workflow.revise import revise
from publisher.workflow.status import status
from publisher.workflow.verify import verify
from publisher.workflow.withdraw import withdraw

__all__ = [
    "InputError",
    "PublishError",
    "RefusedError",
    "approve",
    "audit",
    "build",
    "build_site",
    "check",
    "diff",
    "discard",
    "exclude",
    "explain",
    "init",
    "propose",
    "revise",
    "status",
    "verify",
    "withdraw",
]
