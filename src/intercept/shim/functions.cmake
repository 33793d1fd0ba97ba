# The functions that OpenCL loaders export on Linux, by the version of their symbols.
set(opencl_versions 1.0 1.1 1.2 2.0 2.1 2.2 3.0)
set(opencl_1.0
    clBuildProgram clCreateBuffer clCreateCommandQueue clCreateContext clCreateContextFromType
    clCreateEventFromEGLSyncKHR clCreateFromEGLImageKHR clCreateFromGLBuffer clCreateFromGLRenderbuffer
    clCreateFromGLTexture2D clCreateFromGLTexture3D clCreateImage2D clCreateImage3D clCreateKernel
    clCreateKernelsInProgram clCreateProgramWithBinary clCreateProgramWithSource clCreateSampler
    clEnqueueAcquireEGLObjectsKHR clEnqueueAcquireGLObjects clEnqueueBarrier clEnqueueCopyBuffer
    clEnqueueCopyBufferToImage clEnqueueCopyImage clEnqueueCopyImageToBuffer clEnqueueMapBuffer
    clEnqueueMapImage clEnqueueMarker clEnqueueNDRangeKernel clEnqueueNativeKernel clEnqueueReadBuffer
    clEnqueueReadImage clEnqueueReleaseEGLObjectsKHR clEnqueueReleaseGLObjects clEnqueueTask
    clEnqueueUnmapMemObject clEnqueueWaitForEvents clEnqueueWriteBuffer clEnqueueWriteImage clFinish clFlush
    clGetCommandQueueInfo clGetContextInfo clGetDeviceIDs clGetDeviceInfo clGetEventInfo
    clGetEventProfilingInfo clGetExtensionFunctionAddress clGetGLContextInfoKHR clGetGLObjectInfo
    clGetGLTextureInfo clGetImageInfo clGetKernelInfo clGetKernelWorkGroupInfo clGetMemObjectInfo
    clGetPlatformIDs clGetPlatformInfo clGetProgramBuildInfo clGetProgramInfo clGetSamplerInfo
    clGetSupportedImageFormats clReleaseCommandQueue clReleaseContext clReleaseEvent clReleaseKernel
    clReleaseMemObject clReleaseProgram clReleaseSampler clRetainCommandQueue clRetainContext clRetainEvent
    clRetainKernel clRetainMemObject clRetainProgram clRetainSampler clSetCommandQueueProperty clSetKernelArg
    clUnloadCompiler clWaitForEvents)
set(opencl_1.1
    clCreateEventFromGLsyncKHR clCreateSubBuffer clCreateSubDevicesEXT clCreateUserEvent
    clEnqueueCopyBufferRect clEnqueueReadBufferRect clEnqueueWriteBufferRect clReleaseDeviceEXT
    clRetainDeviceEXT clSetEventCallback clSetMemObjectDestructorCallback clSetUserEventStatus)
set(opencl_1.2
    clCompileProgram clCreateFromGLTexture clCreateImage clCreateProgramWithBuiltInKernels clCreateSubDevices
    clEnqueueBarrierWithWaitList clEnqueueFillBuffer clEnqueueFillImage clEnqueueMarkerWithWaitList
    clEnqueueMigrateMemObjects clGetExtensionFunctionAddressForPlatform clGetKernelArgInfo clLinkProgram
    clReleaseDevice clRetainDevice clUnloadPlatformCompiler)
set(opencl_2.0
    clCreateCommandQueueWithProperties clCreatePipe clCreateSamplerWithProperties clEnqueueSVMFree
    clEnqueueSVMMap clEnqueueSVMMemFill clEnqueueSVMMemcpy clEnqueueSVMUnmap clGetKernelSubGroupInfoKHR
    clGetPipeInfo clSVMAlloc clSVMFree clSetKernelArgSVMPointer clSetKernelExecInfo)
set(opencl_2.1
    clCloneKernel clCreateProgramWithIL clEnqueueSVMMigrateMem clGetDeviceAndHostTimer clGetHostTimer
    clGetKernelSubGroupInfo clSetDefaultDeviceCommandQueue)
set(opencl_2.2
    clSetProgramReleaseCallback clSetProgramSpecializationConstant)
set(opencl_3.0
    clCreateBufferWithProperties clCreateImageWithProperties clSetContextDestructorCallback)
