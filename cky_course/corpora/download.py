"""Downloading one file from a server that may be busy, and saying why it failed."""

import logging
from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests
import tenacity
import urllib3.exceptions

TIMEOUT = (4, 30)  # seconds to connect, and to wait for more data
ATTEMPTS, PATIENCE = 5, 90  # no retry of a file starts after so many tries, or so many seconds
BUSY = (429, 500, 502, 503, 504)
# The random part keeps a whole class from coming back at the same moment.
BACK_OFF = tenacity.wait_exponential() + tenacity.wait_random(0, 2)

log = logging.getLogger(__name__)
pooch.get_logger().setLevel("ERROR")  # one progress bar, not a line for each file


def download(url: str, sha256: str, target: Path) -> None:
    """Write the whole file or nothing. Failures that may pass are tried again, after a wait."""
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        wait=lambda attempt: _retry_after(_error_of(attempt)) + BACK_OFF(attempt),
        stop=tenacity.stop_after_attempt(ATTEMPTS) | tenacity.stop_before_delay(PATIENCE),
        before_sleep=lambda attempt: log.warning(
            "Trying again in %.0f s: %s.", attempt.upcoming_sleep, cause_of(_error_of(attempt))
        ),
        reraise=True,
    )
    target.parent.mkdir(parents=True, exist_ok=True)
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT)
    retrying(pooch.retrieve, url, sha256, target.name, target.parent, downloader=downloader)
    target.chmod(0o644)  # pooch leaves it private, but a class may share the folder


def cause_of(error: BaseException) -> str:
    """What went wrong, as a clause for the user."""
    if (refusal := _refusal(error)) is not None:
        server, status = urlsplit(refusal.url).hostname, refusal.status_code
        cause = f"{server} answered with status {status}"
        if status == 429:
            cause += ", which means too many downloads from your network"
        if seconds := _retry_after(error):
            cause += f", and asked for a wait of {seconds:,.0f} s"
        return cause
    if _broke_off(error):
        return "the download broke off"
    if isinstance(error, requests.exceptions.SSLError):
        return "a secure connection could not be made (is a proxy or a login page in the way?)"
    if isinstance(error, requests.ConnectionError):
        return "the server could not be reached (is there a network?)"
    if isinstance(error, requests.RequestException):
        return f"the request failed ({error})"
    if isinstance(error, OSError):
        return f"the data folder cannot be written to ({error.strerror})"
    return "a downloaded file had the wrong checksum"


def _may_pass(error: BaseException) -> bool:
    """Having no network is not among these, so that an offline notebook carries on at once."""
    if (refusal := _refusal(error)) is not None:
        return refusal.status_code in BUSY
    # If the server gave no length, only pooch's check of the checksum notices half a file.
    return _broke_off(error) or type(error) is ValueError


def _refusal(error: BaseException) -> requests.Response | None:
    return error.response if isinstance(error, requests.HTTPError) else None


def _broke_off(error: BaseException) -> bool:
    breaks = urllib3.exceptions.ProtocolError, urllib3.exceptions.ReadTimeoutError
    return any(isinstance(reason, breaks) for reason in error.args)


def _retry_after(error: BaseException) -> float:
    """The seconds that the server asked us to wait, or 0."""
    if (refusal := _refusal(error)) is None:
        return 0
    try:
        return urllib3.Retry().parse_retry_after(refusal.headers.get("Retry-After", "0"))
    except urllib3.exceptions.InvalidHeader:
        return 0


def _error_of(attempt: tenacity.RetryCallState) -> BaseException:
    error = attempt.outcome.exception() if attempt.outcome else None
    assert error is not None  # only failures are retried
    return error
