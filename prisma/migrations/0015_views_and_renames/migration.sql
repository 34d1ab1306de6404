-- AlterTable
ALTER TABLE "groups" ADD COLUMN     "claimValue" TEXT;

-- AlterTable
ALTER TABLE "objects" ADD COLUMN     "definitionHash" TEXT,
ADD COLUMN     "engineId" TEXT,
ADD COLUMN     "originalName" TEXT,
ADD COLUMN     "reads" JSON,
ADD COLUMN     "reviewed" JSON;

-- AlterTable
ALTER TABLE "columns" ADD COLUMN     "engineId" TEXT,
ADD COLUMN     "originalName" TEXT;

-- CreateTable
CREATE TABLE "dropped" (
    "metalakeId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "fullName" TEXT NOT NULL,
    "content" TEXT NOT NULL,

    CONSTRAINT "dropped_pkey" PRIMARY KEY ("metalakeId","key")
);

-- AddForeignKey
ALTER TABLE "dropped" ADD CONSTRAINT "dropped_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;
