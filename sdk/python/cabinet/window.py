"""`render_mode="human"`, for those who have pygame."""

import numpy as np
from gymnasium.error import DependencyNotInstalled
from numpy.typing import NDArray


def show(picture: NDArray[np.uint8], per_second: int) -> None:
    try:
        import pygame
    except ImportError as error:
        raise DependencyNotInstalled("a window needs `pip install pygame-ce`") from error
    height, width, _ = picture.shape
    screen = pygame.display.get_surface() or pygame.display.set_mode((width, height))
    screen.blit(pygame.image.frombuffer(picture.tobytes(), (width, height), "RGB"), (0, 0))
    pygame.event.pump()
    pygame.display.flip()
    pygame.time.wait(1000 // per_second)
