"""Files, which bots may download up to 20 MB and upload up to 50 MB."""

import io

from PIL import Image, UnidentifiedImageError

from tests.standins.telegram.refusal import Refusal, bad_request

MAX_DOWNLOAD = 20 << 20
MAX_UPLOAD = 50 << 20
MAX_PHOTO = 10 << 20


class Files:
    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.downloads: dict[str, bytes] = {}
        """By path. A file has one only after getFile."""

    def add(self, content: bytes, **details: object) -> dict:
        file = f"file{len(self.contents)}"
        self.contents[file] = content
        return {"file_id": file, "file_unique_id": file, "file_size": len(content), **details}

    def upload(self, name: str, content: bytes) -> dict:
        if not content:
            raise bad_request("file must be non-empty")
        if len(content) > MAX_UPLOAD:
            raise Refusal(413)
        return self.add(content, file_name=name)

    def upload_photo(self, content: bytes) -> dict:
        if len(content) > MAX_PHOTO:
            raise bad_request("file is too big for a photo")
        try:
            width, height = Image.open(io.BytesIO(content)).size
        except UnidentifiedImageError:
            raise bad_request("IMAGE_PROCESS_FAILED") from None
        if width + height > 10_000 or max(width, height) > 20 * min(width, height):
            raise bad_request("PHOTO_INVALID_DIMENSIONS")
        return self.add(content, width=width, height=height)

    def prepare_download(self, file: str) -> dict:
        if file not in self.contents:
            raise bad_request("invalid file_id")
        if len(self.contents[file]) > MAX_DOWNLOAD:
            raise bad_request("file is too big")
        self.downloads[f"documents/{file}"] = self.contents[file]
        return {"file_id": file, "file_unique_id": file, "file_path": f"documents/{file}"}
