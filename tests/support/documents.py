import shutil
import subprocess

import pytest


def pdf_text(path):
    if not shutil.which("pdftotext"):
        assert path.read_bytes().startswith(b"%PDF")
        pytest.skip("reading a PDF back needs poppler's pdftotext")
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True).stdout
    return " ".join(text.decode().split())
