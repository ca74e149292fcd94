cmake_minimum_required(VERSION 3.10)
project(afoot_ros NONE)

find_package(catkin REQUIRED COMPONENTS message_generation)
catkin_python_setup()

add_message_files(DIRECTORY msg)
add_service_files(DIRECTORY srv)
generate_messages()
catkin_package(CATKIN_DEPENDS message_runtime)

catkin_install_python(PROGRAMS nodes/bridge nodes/watch DESTINATION ${CATKIN_PACKAGE_BIN_DESTINATION})
install(DIRECTORY launch DESTINATION ${CATKIN_PACKAGE_SHARE_DESTINATION})
