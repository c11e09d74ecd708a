/* The release of GBDK whose behaviour this runtime follows, and a way to tell the two apart. */
#ifndef CARTSMITH_GBDK_VERSION_H
#define CARTSMITH_GBDK_VERSION_H

#ifndef __GBDK_VERSION
#define __GBDK_VERSION 450
#endif
#define CARTSMITH_RUNTIME 1

#endif
