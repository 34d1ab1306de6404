-- AlterTable
ALTER TABLE "log" ADD COLUMN     "broken" TEXT[],
ADD COLUMN     "reason" TEXT,
ADD COLUMN     "touched" TEXT[];

-- CreateTable
CREATE TABLE "drafts" (
    "id" SERIAL NOT NULL,
    "metalakeId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL,
    "version" INTEGER NOT NULL,
    "appliedAs" INTEGER,

    CONSTRAINT "drafts_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "draft_steps" (
    "id" SERIAL NOT NULL,
    "draftId" INTEGER NOT NULL,
    "format" INTEGER NOT NULL,
    "author" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "changes" TEXT NOT NULL,

    CONSTRAINT "draft_steps_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "drafts_metalakeId_idx" ON "drafts"("metalakeId");

-- CreateIndex
CREATE INDEX "draft_steps_draftId_idx" ON "draft_steps"("draftId");

-- AddForeignKey
ALTER TABLE "drafts" ADD CONSTRAINT "drafts_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "draft_steps" ADD CONSTRAINT "draft_steps_draftId_fkey" FOREIGN KEY ("draftId") REFERENCES "drafts"("id") ON DELETE CASCADE ON UPDATE CASCADE;
