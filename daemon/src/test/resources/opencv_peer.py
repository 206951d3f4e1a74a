"""Matches two views of a made-up scene with OpenCV, and writes four tables to stdout."""

import sys

import cv2
import numpy as np


def write(rows):
    table = np.asarray(rows, dtype=">f4")
    sys.stdout.buffer.write(np.array(table.shape, dtype=">i4").tobytes())
    sys.stdout.buffer.write(table.tobytes())


noise = np.random.default_rng(1).integers(0, 256, (60, 60), dtype=np.uint8)
scene = cv2.resize(noise, (400, 400), interpolation=cv2.INTER_CUBIC)
turned = cv2.warpAffine(scene, cv2.getRotationMatrix2D((200, 200), 25, 0.9), (400, 400))

if sys.argv[1] == "SIFT":
    detector, norm = cv2.SIFT_create(600), cv2.NORM_L2
else:
    detector, norm = cv2.ORB_create(600), cv2.NORM_HAMMING
queries, train = (detector.detectAndCompute(view, None)[1] for view in (scene, turned))

nearest = cv2.BFMatcher(norm).knnMatch(queries, train, k=2)
mutual = cv2.BFMatcher(norm, crossCheck=True).match(queries, train)
write(queries)
write(train)
write([(a.trainIdx, b.trainIdx, a.distance, b.distance) for a, b in nearest])
write([(match.queryIdx, match.trainIdx) for match in mutual])
