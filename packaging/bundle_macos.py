"""What makes PyInstaller's app a proper one: its Info.plist, its signature and its disk image."""

import plistlib
import shutil
import subprocess
from pathlib import Path

from supported import OLDEST_MACOS, dotted

from flatfoot.storage.paths import SUFFIX

ICON = "icon.icns"
IDENTIFIER = "app.flatfoot.Flatfoot"
CAMPAIGN_TYPE = "app.flatfoot.campaign"


def info(release: str) -> dict[str, object]:
    return {
        "CFBundleIdentifier": IDENTIFIER,
        "CFBundleShortVersionString": release,
        "CFBundleVersion": release,
        "LSMinimumSystemVersion": dotted((*OLDEST_MACOS, 0)),
        "LSApplicationCategoryType": "public.app-category.role-playing-games",
        "NSHighResolutionCapable": True,
        "NSPrincipalClass": "NSApplication",
        "NSLocalNetworkUsageDescription": "Flatfoot shows the fight on the players' phones while you share it.",
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": "Flatfoot campaign",
                "CFBundleTypeRole": "Editor",
                "CFBundleTypeIconFile": ICON,
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [CAMPAIGN_TYPE],
            }
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": CAMPAIGN_TYPE,
                "UTTypeDescription": "Flatfoot campaign",
                "UTTypeConformsTo": ["public.data", "public.content"],
                "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX.lstrip(".")]},
            }
        ],
    }


def finish(app: Path, release: str) -> None:
    """Complete the Info.plist, and sign the app again: Apple's processors run nothing whose signature is broken."""
    file = app / "Contents/Info.plist"
    file.write_bytes(plistlib.dumps(plistlib.loads(file.read_bytes()) | info(release)))
    subprocess.run(["codesign", "--force", "--deep", "--sign", "-", str(app)], check=True)


def disk_image(app: Path, image: Path, scratch: Path) -> Path:
    """Write a disk image that shows the app beside the Applications folder, to be dragged onto it."""
    shutil.copytree(app, scratch / app.name, symlinks=True)
    (scratch / "Applications").symlink_to("/Applications")
    options = ["-volname", app.stem, "-srcfolder", str(scratch), "-fs", "HFS+", "-format", "UDZO", "-ov"]
    subprocess.run(["hdiutil", "create", *options, str(image)], check=True)
    return image
