"""For catkin, not for pip."""

from catkin_pkg.python_setup import generate_distutils_setup
from setuptools import setup

setup(**generate_distutils_setup(packages=["afoot_ros"], package_dir={"": "src"}))
